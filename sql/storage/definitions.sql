select definitions from _collodb.settings;
