"""Checks on what a user passes: arguments, labels, tables and files."""
