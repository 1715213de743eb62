reset {setting};
