"""From scores to three replies: trie, beam search, diversity and slots."""
