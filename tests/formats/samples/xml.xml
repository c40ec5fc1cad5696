<?xml version="1.0"?>
<!DOCTYPE gpx [<!ENTITY who "a walker">]>
<!-- Two stops -->
<gpx creator="&who;">
  <wpt lat="46.43" lon="13.74"><name>Hut &amp; spring</name><ele>1614.7</ele></wpt>
  <wpt lat='46.44' lon='13.73'/>
  <desc><![CDATA[Steep <b>path</b>]]></desc>
</gpx>
