copy from database {source} to {target};
checkpoint {target};
