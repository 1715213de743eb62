-- The digests whose first sentence may have changed in this commit.
create temp table if not exists touched (digest blob);
