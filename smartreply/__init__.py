"""Three short replies to an email, or silence and the reason."""
