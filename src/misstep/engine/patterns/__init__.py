"""Procedures that the catalogue lacks, each made by one small change to a procedure that it has."""
