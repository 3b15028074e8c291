#!/bin/sh
# Installed as /usr/local/bin/tabletop. Whatever a login or root writes to the state stays the service's to change.
program=/opt/tabletop/current/bin/tabletop
state=/var/lib/tabletop

umask 002
case ${1:-} in
calibrate | doctor | export | report | restore) ;;
*) exec "$program" "$@" ;;
esac

trap : INT
"$program" "$@"
status=$?
if [ "$(id -u)" = 0 ]; then
    chown -hR tabletop:tabletop "$state"
else
    find "$state" -user "$(id -u)" ! -type l -exec chgrp tabletop {} + -exec chmod g+rwX {} +
fi 2>/dev/null
exit "$status"
