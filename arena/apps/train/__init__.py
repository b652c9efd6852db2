"""`arena train`, which learns a policy by self-play and saves it as a folder bot."""
