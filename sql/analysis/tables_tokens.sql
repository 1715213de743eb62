from candidates
