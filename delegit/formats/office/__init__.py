"""Read Word and Excel files through a plain-text rendition."""
