<?xml version="1.0" encoding="UTF-8"?>
<!-- The Fast DDS profile of `tutee run`: no multicast, and no socket on any interface but loopback. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>loopback</transport_id>
      <type>UDPv4</type>
      <!-- A node that joins a running graph is told of all its topics at once. Linux may grant less. -->
      <receiveBufferSize>4194304</receiveBufferSize>
      <maxInitialPeersRange>24</maxInitialPeersRange>
      <interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>shared_memory</transport_id>
      <type>SHM</type>
      <!-- Room for two RGB-D frames. The default holds less than one. -->
      <segment_size>5242880</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="tutee" is_default_profile="true">
    <rtps>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports>
        <transport_id>shared_memory</transport_id>
        <transport_id>loopback</transport_id>
      </userTransports>
      <builtin>
        <metatrafficUnicastLocatorList><locator><udpv4/></locator></metatrafficUnicastLocatorList>
        <initialPeersList><locator><udpv4><address>127.0.0.1</address></udpv4></locator></initialPeersList>
      </builtin>
    </rtps>
  </participant>
  <data_writer profile_name="tutee" is_default_profile="true">
    <!-- What a stalled node has missed, such as a cancel, would otherwise come again only after 3 s. -->
    <times><heartbeatPeriod><sec>0</sec><nanosec>200000000</nanosec></heartbeatPeriod></times>
  </data_writer>
</profiles>
