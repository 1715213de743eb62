from _collodb.offsets($ids, $word_id, $left, $right);
