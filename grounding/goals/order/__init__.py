"""From jobs and their order to one temporal formula."""
