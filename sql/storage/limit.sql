set {setting} = $value;
