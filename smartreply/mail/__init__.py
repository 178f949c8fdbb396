"""From mailboxes and MIME to an Email, and from an Email to what its sender wrote."""
