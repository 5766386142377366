"""What any adult knows of everyday things and words. Each table is read when it is first needed."""
