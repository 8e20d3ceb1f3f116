"""The SQLite database: schema, migrations and history."""
