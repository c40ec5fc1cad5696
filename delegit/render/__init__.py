"""Turn reports into terminal text, JSON, Markdown, SARIF and HTML."""
