<?xml version="1.0" encoding="utf-8"?>
<annotations>
  <version>1.1</version>
  <meta>
    <task><id>4</id><name>Street</name><size>9</size><source>street.mp4</source>
      <original_size><width>1000</width><height>500</height></original_size></task>
  </meta>
  <track id="1" label="car">
    <box frame="1" keyframe="1" outside="0" occluded="0" xtl="100.5" ytl="200" xbr="300.5" ybr="300"><attribute name="color">red</attribute></box>
    <box frame="3" keyframe="1" outside="0" occluded="1" xtl="200.5" ytl="200" xbr="400.5" ybr="300"><attribute name="color">red</attribute></box>
  </track>
  <track id="2" label="pedestrian">
    <polygon frame="1" keyframe="1" outside="0" occluded="0" points="600,100;650,120;620,250"/>
    <polygon frame="3" keyframe="1" outside="1" occluded="0" points="600,150;650,170;620,300"/>
  </track>
</annotations>
