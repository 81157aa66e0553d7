"""Style sheets: from text (`sheet`, `selectors`, `values`) through the `cascade` to actors (`styler`)."""
