"""What is learned from the replies that one user sends. The model folder is never touched."""
