"""Language, sentences, tokens and anonymization, shared by training and serving."""
