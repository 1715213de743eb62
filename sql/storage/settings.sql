select * exclude (definitions) from _collodb.settings;
