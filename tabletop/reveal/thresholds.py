"""Every time, distance and weight of evidence by which the camera follows a round.

Times are in seconds and distances in die edges, so they hold at any frame rate and any height of the camera. None of
them makes the camera forget a die that is covered. A weight says how many times likelier a sight is if it is what it
seems than if it is not. The weights were set by reasoning, and then adjusted on films and simulated games.
"""

# Looking

FRAME_GAP_S, IDLE_GAP_S = 0.1, 0.5
"""Between frames, while cups are coming up and otherwise."""
BUSY_S = 6.0
"""Frames are wanted quickly for so long after the call or the last cup."""
READ_ALL_S = 0.95
"""While cups come up, even what moves is read this often, or a flickering lamp could hide a hand for good."""
BLIND_S = 8.0
"""A gap between frames in which the table could have counted and shaken again."""
DRIFT_CHECK_S = 5.0
NUDGE = 5.0
"""How far the picture may shift at once when the camera is knocked."""

# One die

AT_REST, SAME_PLACE, ONE_DIE, IN_ITS_PLACE = 0.15, 0.3, 0.55, 0.85
"""How far apart two sightings may be if a die has stopped, lies untouched, is one die, or leaves no room."""
UNTOUCHED = 0.07
"""A die that is covered for a moment is found again nearer than this. The one that it lay on seldom is."""
NO_ROOM = 0.75
"""Two faces that are in view at once and closer than this belong to one die."""
TIPPING = 1.5
"""How far the face that is read may move as a cocked die falls flat."""
GLIMPSE_S = 1.2
"""For so long after a die appears, the hand that uncovered it may still be in the way."""
SLIDING_S = 0.55
"""A die may slide as its cup comes off, and has not settled on a face until it has lain for so long."""
COVERED_S = 2.5
"""A cup is down for longer than this. A hand that puts a die down, and a peek, are over sooner."""
LYING_S = 3.0
"""A die that lies in the open for so long during the bidding is known by its place from then on."""
ODD_LEAN, COCKED = 0.18, -2.3
"""The sine of the angle by which a die may lean unlike the rest, and the reader's flatness below which it is cocked."""
HARDLY_FLAT = 0.0
"""The flatness below which it is cocked too, if it shows a second face or was cocked at the last look."""
CLEAR, MOST_UNCLEAR = 0.996, 3.0
"""How clear a face is to the reader, below which that counts against the die's flatness, and by how much at most."""
LOOKS_THE_SAME, LOOKS_JUST_THE_SAME = 0.7, 0.85
"""The correlation of two crops."""

# Cups and arms

OPEN, COVERED = 0.25, 0.5
"""The chance of an arm or a cup below which the table is taken to be open, and from which it is covered."""
CUP_STILL = 1.0
"""A cup that is found again within this distance has not moved."""
STANDING_S = 1.5
"""A cup that has not moved for so long is standing."""
CLOSE, IN_A_CUP, SPILT = 1.75, 2.15, 3.0
"""The radius round the middles of most hands, of any that one cup holds, and of one that the cup's rim has knocked."""
UNDER_THE_CUP, BESIDE_THE_CUP = 3.2, 8.0
"""From a cup's foot to a die that was under it, and to one that lies at the same seat."""
DRAGGED, DRAGGED_S, DRAGGED_SHARE = 10.0, 4.0, 0.45
"""A cup that is dragged is hidden by the hand. Within this distance and time, so much of it counts as evidence."""
PART_OF_A_CUP = 0.4
"""The chance that a cup stood on a die, if part of one showed there. A tall cup also hides what lies behind it."""
A_TRACE_OF_A_CUP = 0.1
"""The chance up to which an open hand may pass for a cup."""
ANY_POSE = 0.8
"""So much of a standing cup counts as evidence, though it did not seem to be mouth down."""
TWO_CUPS = 6.0
"""Two players' cups stand no closer than this."""
ROUND_A_HAND = 2.4
"""A hand lies clear when nothing covers the table within this distance of its middle."""

# The cycle

TOGETHER_S = 0.7
"""One lift uncovers its dice within this time."""
READ_S, PAUSE_S = 0.3, 0.8
"""After its last die, a hand is read. After the last hand, a verdict on part of the table cuts no lift short."""
PUSHED_S, PUSH_SPEED = 0.8, 25.0
"""A die that was pushed or rolled as the cup came off rests in this time, plus its way at so many edges a second."""
NEXT_CUP_S = 4.5
"""Cups that come up in turn follow each other within this time."""
SCOOPED_S, HIDDEN_S = 1.0, 6.0
"""A reveal is over when its dice have been gone for so long, or out of sight for so long."""
SHAKE_S = 5.0
"""Nobody scoops, shakes, bids and lifts in less time than this. Dice that show sooner lie in an upturned cup."""
BID_S, SLOW_SPILL_S = 8.0, 10.5
"""Cups that come up sooner than the first after the scoop, with nothing pressed, were spilt and will be shaken again.
So were those up to the second, if no hand has changed by the next reveal."""
ROUND_S = 14.0
"""Nor is a round bid and called in less time than this, counted from the scoop."""
LATE_CALL_S = 45.0
"""A call that comes later than this after a reveal is asked about, even if nothing has happened since."""
THROW_S = 2.0
"""Dice that are thrown together have all stopped within this time."""
ASK_WHOLE_S, ASK_SHORT_S, ASK_EMPTY_S = 1.2, 2.4, 6.0
"""After the last die, the table is asked: with every die there, with some missing, and with none in view."""

# Where a die came from. These are relative to each other.

FROM_A_CUP, FROM_UNDER_SOMETHING, PUT_DOWN = 30.0, 3.0, 0.01
"""That it is seen for the first time: where a cup stood, where anything lay, and on table that was bare."""
FROM_UNDER_A_PASSING_HAND = 0.3
"""The same where the table was neither seen bare nor long covered."""
IN_COMPANY = 5.0
"""More again, if others appeared with it."""
FROM_UNDER_A_DIE = 0.3
SLID = 1000.0
"""That it is a die of its face which was beside this place a moment ago."""
UNDER_WAY = 10.0
"""The same for one that was on the move just now, anywhere on the table."""
SETTLED, NUDGED, TURNED = 1e4, 10.0, 1.0
"""That it is the die which lay at its place: still coming to rest, touched, and on another face."""
ROLLED_OVER, FELL_OVER = 5000.0, 300.0
"""The same if it was plainly read, on the move or lying flat, and shows another face with no finger near."""
MOVED, DROPPED, FAR = 100.0, 5.0, 20.0
"""That it is a die gone from close by, on the same face and on another. Both fall with distance, up to the third."""
UNSEEN_TO_GO, LONG_UNSEEN = 0.03, 0.3
"""Less again if that die may only be covered, but not much if it is a lost die that a hand has long lain on."""
PLAINLY_MOVED = 10.0
"""The odds against its being new from which it is taken for a flat die that was pushed, before a cocked one."""
CARRIED_S = 8.0
"""A lost die that has been off the table for longer says nothing of where the next one will appear."""

# Whether a die belongs to the hand that it lies with

CAME_WITH_THE_HAND, UNCOVERED_LATER, PUSHED_UNSEEN, PUT_BESIDE = 1e5, 1000.0, 80.0, 0.002
LAY_BESIDE_THE_CUP = 0.3
PEEKED_AT = (5.0, 60.0, 1e5)
"""At most, for a die that showed during the bidding, by whether a cup was over it then, now, or both."""
AT_THE_RIM, OUTSIDE_THE_CUP = 50.0, 1.8
"""The furthest of dice that no cup could have held, and the same if it shows no sign of the cup. At the first, the
hand's size decides: the die is counted if the hand lacks one, and left out if it is one too many. At the second it
stays in doubt even then, since the hand may lack a stacked one."""
UNDER_A_HAND_BESIDE_IT = 1.5
"""It came from under something else, further off than the cup's rim could have knocked it."""
AMONG_LOST_DICE = 0.03
"""Less again if it lies next to a lost die. The same goes for a whole lift, unless a cup was seen to stand on it."""
IN_PLACE_OF_ANOTHER = 0.002
"""Less again for any of these, if the hand has a likelier die that has not been read."""
PLAINLY_IN_IT = 10.0
"""A die with lower odds says nothing of who lost a round that nobody logged."""
ONE_SHORT, ONE_LONG, EACH_FURTHER = 0.02, 0.01, 0.3
"""A hand that shows one die too few, or one too many, against a whole one. One arm can hide several dice."""

# Whether dice that appeared together are a hand

BY_NUMBER = (0.0, 1.0, 4.0, 12.0, 30.0)
"""Of one die, two, three, and more: lost dice mostly lie alone."""
LAY_COVERED, BRIEFLY_COVERED, CAME_ONTO_BARE_TABLE, LAY_THERE_ALREADY = 5.0, 0.3, 0.1, 1e-7
CUP_CAME_OFF = 60.0
THROWN_WITH_LOST_DICE, ILLEGIBLE = 0.02, 0.001
"""They came with lost dice from under nothing, and none of them looks like any one face, as a button does not."""
SEAT_CLEARED = 20.0
"""Something that had long lain at their seat has just left it, and nothing that could be a cup has stayed."""
CUP_GLIMPSED, CUP_SET_ASIDE = 4.0, 8.0
"""Where a hand hides the cup: it showed over their place for a moment, and at their seat just as they came up."""
CUP_STILL_DOWN, STILL_IN_A_CUP = 1e-5, 1e-3
"""No cup came off them and one still stands beside them, and a cup is round them yet."""
A_KNOWN_STRAY = 100.0
"""Against it where no cup came off, times the odds that each is a die that was seen before."""
SEEN_BEFORE, SEEN_AT_A_PEEK = 0.002, 0.05
"""They all showed during the bidding too, with no sign of a peek, and the same if they were long covered then."""
VOUCHED = 1e12
"""The table has said so."""
IN_TIME, WITH_OTHER_CUPS, OUT_OF_TIME = 3.0, 3.0, 0.02
AT_THE_SEAT, SEAT_REACH = 10.0, 4.5
"""The weight at a seat's usual place, and the distance at which it has halved."""
AWAY_FROM_THE_SEAT = 0.005
"""The least that it comes to, if a cup plainly came off them."""
ANOTHER_COLOUR = 0.02
"""Against dice that look unlike their seat's last hand, and against a doubtful die that looks unlike its hand."""
EVERY_SEAT_UP = 100.0
"""Strays seldom make up just the hands that are missing."""
HARDLY_A_HAND = 20.0
"""A lone die with lower odds stays in doubt, though it lies at the one seat that lacks a hand."""
PLAINLY_A_HAND = 1000.0
"""Only hands with such odds show that people have changed places."""
CERTAIN = 0.999
"""The chance from which dice are taken for a hand."""
READ = 0.99
"""The chance from which a hand goes to the referee, who weighs what doubt is left against the verdict."""
LIKELY = 0.9
"""The chance from which a hand is taken to be up, or a die to be in it, where more is checked afterwards."""
A_DIE_NEVER_SEEN = 0.003
"""So much of a doubt about strays is left when every die that the table is known to have is accounted for."""
RIVALLED = 0.8
"""The most that a die's chance comes to, if the cup may as well have stood over other dice."""
NAMED = 0.98
"""The chance from which a hand is given its player's name."""
