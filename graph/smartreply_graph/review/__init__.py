"""Review of the response set, in a browser or a spreadsheet."""
