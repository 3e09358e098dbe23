//! Every worktree of the repository, its lock, and cleaning it up.
