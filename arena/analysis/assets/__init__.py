"""The styles and scripts that the report, the site and the web table share."""
