"""What the app keeps: what people said and decided, and each quiz as it was shown. All else is derived.

A module's functions take a connection from `Database.reading` or `Database.writing`, so that one request is one
transaction.
"""
