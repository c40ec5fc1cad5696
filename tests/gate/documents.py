"""Small data and prose files, each as a tree of one file."""

HIVES = {
    "hives.csv": """\
hive,site,queen,frames,yield_kg,inspected
Alder,Orchard,Carniolan,11,24.5,2025-05-03
Birch,Quarry,Buckfast,9,18.25,2025-04-19
Cedar,Orchard,Italian,14,31.75,2025-06-11
Damson,Meadow,Buckfast,8,12.5,2025-03-28
Elder,Quarry,Carniolan,12,27.8,2025-05-22
Fir,Meadow,Italian,10,21.4,2025-06-02
Gorse,Orchard,Buckfast,7,9.6,2025-04-07
Hazel,Meadow,Carniolan,13,29.9,2025-05-15
"""
}

SERVICE = {
    "service.yaml": """\
# Settings of the booking service
server:
  host: booking.internal
  port: 8443
  workers: 6
database:
  name: bookings
  # The pooler refuses more than 40
  pool_size: 25
  password: tr0ub4dor-and-3
  timeout_seconds: 45
mail:
  sender: desk@example.org
  retries: 3
  use_tls: true
"""
}

PACKAGE = {
    "package.json": """\
{
  "name": "tide-tables",
  "version": "2.7.1",
  "scripts": {
    "build": "tsc -p .",
    "lint": "eslint src",
    "test": "vitest run"
  },
  "dependencies": {
    "dayjs": "^1.11.10",
    "lodash": "^4.17.21",
    "zod": "^3.22.4"
  }
}
"""
}

PROJECT = {
    "ferry.toml": """\
[harbour]
name = "Saltness"
berths = 4
depth_m = 6.5

[fares]
adult = 12.4
child = 6.2
bicycle = 3.1

[winter]
first_sailing = "07:40"
crew = 5
"""
}

TRAIL = {
    "trail.gpx": """\
<?xml version="1.0"?>
<gpx version="1.1">
  <wpt lat="46.5581" lon="7.8352"><name>Trailhead</name><ele>1034</ele></wpt>
  <wpt lat="46.5634" lon="7.8419"><name>Footbridge</name><ele>1187</ele></wpt>
  <wpt lat="46.5702" lon="7.8533"><name>Hut &amp; spring</name><ele>1642</ele></wpt>
  <wpt lat="46.5791" lon="7.8608"><name>Saddle</name><ele>2105</ele></wpt>
</gpx>
"""
}

BOOKS = {
    "boat.ledger": """\
2025/02/03 Chandlery
    Expenses:Rigging    £84.20
    Assets:Current

2025/01/12 Harbour office
    Expenses:Mooring    £310.00
    Assets:Current

2025/03/21 Sailmaker
    ; new jib
    Expenses:Rigging    £655.75
    Liabilities:Card

2025/01/30 Fuel dock
    Expenses:Diesel    £47.36
    Liabilities:Card

2025/02/17 Boatyard
    Expenses:Hull    £1290.50
    Assets:Current

2025/03/02 Marina
    Expenses:Mooring    £28.00
    Assets:Current
"""
}

GUIDE = {
    "kiln.md": """\
# Using the kiln

The studio kiln is shared by all members, and it is really very important that everybody follows these notes.

## Loading

Leave a finger's width between pots. Glazed ware must not touch the elements or the walls.

Put tall pieces on the top shelf, where they will recieve the most even heat.

## Firing

A bisque firing climbs to 980 degrees over eleven hours. Stay in the building until the vents are closed.

1. Close the lid and latch it.
2. Choose a programme on the controller.
3. Write your name in the log.

## Cooling

Do not open the lid above 150 degrees. Sudden draughts crack both the pots and the bricks.

## Fees

Each firing costs 18 pounds, payable to the treasurer. Book a slot at https://example.org/kiln/slots a week ahead.

## Repairs

Report broken shelves to the technician, who visits on Thursdays and keeps spares in the cellar.
"""
}

LEASE = {
    "lease.txt": """\
The Landlord lets the allotment to the Tenant from 1 March 2025 for a term of three years.

The Tenant shall pay a rent of 96 pounds a year, in advance, on the first day of each March.

The Tenant shall not keep cockerels, pigs or goats on the plot, nor light fires before dusk.

The Landlord shall maintain the gates, the water supply and the paths between the plots.

Either party may end this agreement by giving 60 days of notice in writing to the other.
"""
}

CHINESE = {
    "茶.md": """\
# 泡茶指南

## 水温

绿茶适合用80度的水冲泡，水温太高会让茶汤变得苦涩。

## 用量

每次取5克茶叶放入盖碗，先用热水温杯，然后在倒入茶叶。

## 保存

茶叶不能放在阳光直射的地方，开封以后应当尽快喝完。

## 茶具

紫砂壶适合乌龙茶，玻璃杯便于观赏叶片在水中舒展的样子。
"""
}

JAPANESE = {
    "案内.txt": """\
図書館は毎朝9時に開きます。月曜日は休館日です。

本は一人10冊まで借りることができます。期限は二週間です。

館内で飲食をしてはいけません。水筒は入口の棚に置いてください。

自習室を使う方は、受付で番号札を受け取って下さい。
"""
}

PAPER = {
    "paper.tex": r"""\documentclass{article}
\begin{document}
\section{Method}
We sampled 42 ponds in the spring and counted newts by torchlight \cite{griffiths}.

\section{Results}
Shaded ponds held fewer newts, with a mean of 7.3 animals for each visit.

\section{Limits}
Turbid water hides animals, so the counts are lower bounds.
\end{document}
"""
}

MANUAL = {
    "pump.rst": """\
Priming
=======

Fill the casing with 2 litres of clean water before the first start.

Draining
========

Open the lower plug before any frost, and leave it open all winter.

Warranty
========

The maker repairs faults free of charge for 24 months after the sale.
"""
}

TUNES = {
    "tunes.abc": """\
X:1
T:The Wet Gate
M:6/8
K:D
DFA dAF|GBd gdB|Ace gec|dAF D3|
fed cBA|BAG FED|EFG ABc|d3 d3|

X:2
T:Miller's Cat
M:4/4
K:G
GABc d2Bd|e2ce d2BG|A2FA c2AF|G4 G4|

X:3
T:Anchor Reel
M:2/2
K:A
cAEA cefe|dBGB dfed|ceae fdBG|A2a2 A4|
"""
}

CUES = {
    "film.srt": """\
1
00:00:04,200 --> 00:00:06,900
Who left the lamp burning?

2
00:00:08,100 --> 00:00:10,400
It was lit when I came.

3
00:00:13,500 --> 00:00:15,750
Then somebody is upstairs.

4
00:00:21,300 --> 00:00:24,600
Bring the poker, quietly.
"""
}

LOOMS = {
    "mill.weave": """\
WARP herringbone
  ends 480
  sett 24
  yarn shetland

WARP birdseye
  ends 612
  sett 30
  yarn linen

WARP overshot
  ends 356
  sett 18
  yarn cotton

WARP dogtooth
  ends 528
  sett 22
  yarn merino
"""
}
