"""The two promises to those who use an earlier release.

test_programs.py   Programs that follow the released README, docs and chapters keep working.
test_stored.py     What people stored, in format 1 or format 2, opens whole.
test_migration.py  The same, for an untidy class in format 1.
"""
