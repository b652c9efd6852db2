"""Reports on several runs at once: those of a study, or any that are set side by side."""
