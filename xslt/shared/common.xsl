<!-- What every layout needs. Users' stylesheets may import it as shared/common.xsl. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:p="urn:patentsys"
    xmlns:re="http://exslt.org/regular-expressions"
    xmlns:func="http://exslt.org/functions" extension-element-prefixes="func"
    exclude-result-prefixes="p re">

  <xsl:param name="descriptions" select="false()"/>

  <!-- A layout matches the root element of the pages that it knows. Any other page ends here. -->
  <xsl:template match="/*">
    <xsl:variable name="words"
        select="substring(normalize-space(concat(head/title, ' ', body | self::*[not(body)])), 1, 1500)"/>
    <xsl:if test="re:test($words, concat('automated (queries|requests|access)|unusual traffic|captcha|access denied|',
                  'request (was )?(rejected|blocked)|been blocked|403 forbidden|just a moment|are (a )?human'), 'i')">
      <blocked><xsl:value-of select="$words"/></blocked>
    </xsl:if>
  </xsl:template>

  <!-- Mode "lines": the text of HTML, with a line for each block or <br>, however the source was wrapped. -->
  <xsl:template mode="lines" match="text()"><xsl:value-of select="translate(., '&#10;&#13;', '  ')"/></xsl:template>
  <xsl:template mode="lines" match="script | style"/>
  <xsl:template mode="lines" match="td | th"><xsl:apply-templates mode="lines"/><xsl:text> </xsl:text></xsl:template>
  <xsl:template mode="lines" match="br | p | div | li | tr | center | h1 | h2 | h3 | h4">
    <xsl:text>&#10;</xsl:text><xsl:apply-templates mode="lines"/><xsl:text>&#10;</xsl:text>
  </xsl:template>

  <func:function name="p:lines">
    <xsl:param name="nodes"/>
    <xsl:variable name="text"><xsl:apply-templates select="$nodes" mode="lines"/></xsl:variable>
    <func:result select="string($text)"/>
  </func:function>

  <!-- The text of HTML that is held in a string, as in JSON. p:html-string is lxml's parser. -->
  <func:function name="p:html-text">
    <xsl:param name="html"/>
    <func:result select="p:html-string(string($html))"/>
  </func:function>

  <!-- Text on one line, with no-break spaces as plain ones. -->
  <func:function name="p:clean">
    <xsl:param name="text"/>
    <func:result select="normalize-space(translate($text, '&#160;', ' '))"/>
  </func:function>

  <!-- "Curie; Marie" is "Marie Curie". A company's name, or one with more parts or fewer, stays as it is. -->
  <func:function name="p:person">
    <xsl:param name="name"/>
    <xsl:param name="mark" select="';'"/>
    <xsl:variable name="given" select="substring-after($name, $mark)"/>
    <xsl:choose>
      <xsl:when test="contains($name, $mark) and not(contains($given, $mark))
                      and not(re:test($name, '\b(LLC|Inc|INC|Ltd|LTD|Corp|CORP|Corporation|Company|GmbH|GMBH)\b'))">
        <func:result select="concat($given, ' ', substring-before($name, $mark))"/>
      </xsl:when>
      <xsl:otherwise><func:result select="string($name)"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <!-- The CPC or IPC codes in a text. -->
  <func:function name="p:codes">
    <xsl:param name="text"/>
    <func:result select="re:match(p:clean($text), '[A-HY][0-9]{2}[A-Z] ?[0-9]+/ ?[0-9]+', 'g')"/>
  </func:function>

  <!-- A number with its office in front, unless it begins with that already or is a PCT number. -->
  <func:function name="p:number">
    <xsl:param name="office"/>
    <xsl:param name="number"/>
    <xsl:variable name="code" select="substring(normalize-space($office), 1, 2)"/>
    <xsl:variable name="written" select="normalize-space($number)"/>
    <xsl:choose>
      <xsl:when test="not($written) or starts-with($written, $code) or starts-with($written, 'PCT')">
        <func:result select="$written"/>
      </xsl:when>
      <xsl:otherwise><func:result select="concat($code, $written)"/></xsl:otherwise>
    </xsl:choose>
  </func:function>
</xsl:stylesheet>
