set variable {name} = $value::varchar[];
