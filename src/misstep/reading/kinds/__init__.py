"""Reading a stem as a known kind of question: a task of the engine, or a plan of the library.

Each kind is taught by example wordings. One model guesses the kind from the stem's words, and another guesses which
quantity plays which part in it.
"""
