"""The database: tables, migrations, backups, and the conversations' rows."""
