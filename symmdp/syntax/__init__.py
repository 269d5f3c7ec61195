"""Mathematics as written: the Term tree, one grammar in, and text, LaTeX and Typst out."""
