"""Word editing: rules such as "replace each vowel with 'ka'", read from English or inferred from examples."""
