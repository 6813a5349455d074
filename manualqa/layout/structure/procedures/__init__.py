"""What belongs to a procedure, judged by wording where numbers and indents do not show it."""
