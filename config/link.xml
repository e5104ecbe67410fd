<?xml version="1.0" encoding="UTF-8"?>
<!-- The Fast DDS profile for two machines: no multicast, and only the interface towards the peer. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>link</transport_id>
      <type>UDPv4</type>
      <maxInitialPeersRange>32</maxInitialPeersRange>
      <!-- Packets for a peer that has gone fill the socket, and would hold up the robot's own. -->
      <non_blocking_send>true</non_blocking_send>
      <sendBufferSize>2097152</sendBufferSize>
      <receiveBufferSize>2097152</receiveBufferSize>
      <interfaceWhiteList>
        <address>127.0.0.1</address>
        <address>${TUTEE_ADDRESS}</address>
      </interfaceWhiteList>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>shared_memory</transport_id>
      <type>SHM</type>
      <segment_size>5242880</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="tutee" is_default_profile="true">
    <rtps>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports>
        <transport_id>shared_memory</transport_id>
        <transport_id>link</transport_id>
      </userTransports>
      <builtin>
        <metatrafficUnicastLocatorList><locator><udpv4/></locator></metatrafficUnicastLocatorList>
        <initialPeersList>
          <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
          <locator><udpv4><address>${TUTEE_PEER}</address></udpv4></locator>
        </initialPeersList>
      </builtin>
    </rtps>
  </participant>
</profiles>
