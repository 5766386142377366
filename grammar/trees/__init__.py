"""From the grammar's rules to instruction trees."""
