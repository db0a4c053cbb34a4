"""Reads a performance log however a router, a database or a spreadsheet saved it."""
