"""What a 2009 study may want enough people for, and the width or power that each number of people gives."""
