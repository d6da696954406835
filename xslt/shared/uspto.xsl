<!-- What USPTO's pages and replies have in common. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:p="urn:patentsys"
    xmlns:re="http://exslt.org/regular-expressions"
    xmlns:str="http://exslt.org/strings"
    xmlns:func="http://exslt.org/functions" extension-element-prefixes="func"
    exclude-result-prefixes="p re str">
  <xsl:import href="common.xsl"/>

  <!-- Ids of up to nine digits are the EPO's. Longer ones are USPTO's own, and provisional. -->
  <xsl:template mode="family" match="*">
    <xsl:variable name="id" select="p:clean(.)"/>
    <xsl:choose>
      <xsl:when test="string-length($id) > 9"><family>uspto:<xsl:value-of select="$id"/></family></xsl:when>
      <xsl:when test="$id > 0"><family>docdb:<xsl:value-of select="$id"/></family></xsl:when>
    </xsl:choose>
  </xsl:template>

  <!-- Some texts of about 2011 were escaped twice. -->
  <func:function name="p:unescaped">
    <xsl:param name="text"/>
    <func:result select="re:replace(re:replace($text, '&amp;lt;', 'g', '&lt;'), '&amp;gt;', 'g', '>')"/>
  </func:function>

  <!-- Design applications are series 29, which older records write as D. -->
  <func:function name="p:us-application">
    <xsl:param name="number"/>
    <xsl:variable name="written" select="p:clean($number)"/>
    <xsl:choose>
      <xsl:when test="starts-with($written, 'D/')">
        <func:result select="concat('29', substring($written, 2))"/>
      </xsl:when>
      <xsl:otherwise><func:result select="$written"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <!-- A parent's number. Old records leave out its series, which was begun anew in these years. -->
  <func:function name="p:us-parent">
    <xsl:param name="number"/>
    <xsl:param name="year"/>
    <xsl:param name="design"/>
    <xsl:variable name="serial" select="translate(p:us-application($number), ', ', '')"/>
    <xsl:variable name="series">
      <xsl:choose>
        <xsl:when test="$design and $year >= 1993">29</xsl:when>
        <xsl:otherwise>
          <xsl:value-of select="2 + count(
              str:tokenize('1948 1960 1970 1979 1987 1993 1998 2002 2005')[. &lt;= $year])"/>
        </xsl:otherwise>
      </xsl:choose>
    </xsl:variable>
    <xsl:choose>
      <xsl:when test="$serial > 0 and string-length($serial) &lt;= 6 and $year > 0">
        <func:result select="concat(format-number($series, '00'), format-number($serial, '000000'))"/>
      </xsl:when>
      <xsl:otherwise><func:result select="$serial"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <!-- An IPC code in fixed columns, as in "G06F  728", or with a slash. Digits alone are a Locarno class. -->
  <xsl:template mode="ipc" match="*">
    <xsl:choose>
      <xsl:when test="contains(., '/')"><ipc><xsl:value-of select="."/></ipc></xsl:when>
      <xsl:when test="translate(substring(., 1, 1), '0123456789', '') and string-length() > 7">
        <ipc><xsl:value-of select="concat(substring(., 1, 7), '/', substring(., 8))"/></ipc>
      </xsl:when>
      <xsl:when test="translate(substring(., 1, 1), '0123456789', '')"><ipc><xsl:value-of select="."/></ipc></xsl:when>
    </xsl:choose>
  </xsl:template>

  <!-- Parents and provisionals, from lines such as "parent US continuation 17749222 20220520 child US 18342782". -->
  <xsl:template name="related-filings">
    <xsl:param name="text"/>
    <xsl:variable name="filing" select="'(?:PCT/[A-Z0-9/]+|\b[0-9][0-9/,]{4,9})(?: 00| [A-Z][0-9]?)? [12][0-9]{7}\b'"/>
    <!-- The number and date of a parent's grant look the same, and are no filing. -->
    <xsl:variable name="grant" select="'US (Re. )?[A-Z]*[0-9]+( [A-Z][0-9]?\b)?( [0-9]{8})?'"/>
    <xsl:variable name="filings" select="re:replace(normalize-space($text),
        concat('(parent-grant-document|GRANTED|(?&lt;=[0-9]{8})) ', $grant), 'g', '')"/>
    <xsl:for-each select="re:match($filings, $filing, 'g')">
      <priority-application><xsl:value-of select="substring-before(., ' ')"/></priority-application>
      <priority><xsl:value-of select="substring(., string-length() - 7)"/></priority>
    </xsl:for-each>
  </xsl:template>
</xsl:stylesheet>
