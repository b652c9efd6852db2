"""Where two bots choose differently, and what each difference gained when it was played out."""
