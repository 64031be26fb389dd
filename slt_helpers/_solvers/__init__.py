"""The hard numerical cases. Each file is named for the topic that it serves."""
