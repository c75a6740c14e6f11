"""General answers that counselors draft, editors approve and the bot quotes."""
