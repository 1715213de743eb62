update _collodb.settings set definitions = ?;
