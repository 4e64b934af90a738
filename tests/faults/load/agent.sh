# The prompt is a plan and a number of seconds. The mark tells this trial's output from any other's.
set -e
read -r plan seconds
read -r mark </proc/sys/kernel/random/uuid

report() {
  printf '%s\n' \
    "{\"type\":\"metrics\",\"step\":$1,\"values\":{\"value\":$1}}" \
    "{\"type\":\"span\",\"name\":\"$mark $1\"}" \
    '{"type":"usage","inputTokens":10,"outputTokens":1,"costUsd":0.25}' >>"$CROSSRUN_EVENTS"
}

report 0
case $plan in
linger) (sleep 900; :) & ;;
write) echo "$mark" >mark.txt ;;
esac
sleep "$seconds"
report 1

case $plan-$CROSSRUN_ATTEMPT in
crash-*) echo "crashed $mark"; exit 3 ;;
fail-* | second-1) echo "wrong $mark" ;;
*) echo "right $mark" ;;
esac
