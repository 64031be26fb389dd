"""`slt release`: a student edition, which holds no solutions and none of this package."""
