"""What becomes of failed goldens: the report that keeps them, and the commands that accept or reject them."""
