# Fills in an upgrade script from the install script's parts, so that no text is written twice.
# Usage: awk -f upgrade.awk parts/*.sql equivocal--OLD--NEW.sql

FILENAME ~ /01-checks\.sql$/ { checks = checks $0 "\n" }

# A routine or a view reaches from its CREATE to the end of its COMMENT.
FILENAME ~ /parts\/[^\/]*$/ {
    if (/^CREATE (FUNCTION|PROCEDURE|AGGREGATE|VIEW) /) {
        sub(/^CREATE/, "\nCREATE OR REPLACE")
        copying = 1
    }
    if (copying) routines = routines $0 "\n"
    if (copying && /^COMMENT ON /) commented = 1
    if (commented && /;$/) copying = commented = 0
    next
}

$0 == "@checks" { printf "%s", checks; next }
$0 == "@routines" { printf "%s", routines; next }
{ print }
